package duckomics

import java.io._
import java.lang.ProcessBuilder.Redirect
import java.nio.file.{Files, Path, Paths}
import java.util.concurrent.{ConcurrentLinkedDeque, Executors, TimeUnit}

import org.apache.commons.io.FileUtils
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.{SparkEnv, TaskContext}

import duckomics.Messages.{Message, text}

/** One of Spark's tasks, which hands a bundle of our tasks to a Node process and gives its reply. */
final class RunBundle(commands: List[String], code: Seq[Broadcast[Message]], params: Broadcast[Array[Byte]])
    extends (Iterator[Array[Byte]] => Message)
    with Serializable {
  def apply(bundles: Iterator[Array[Byte]]): Message = {
    code.foreach(Workers.install)
    Workers.take(commands) match {
      case Some(worker) => Messages.of("done") ++ Workers.run(worker, bundles.next(), params)
      case None => Messages.of("no-node", SparkEnv.get.blockManager.blockManagerId.host, commands.last)
    }
  }
}

/** An executor's copy of our code, and its Node processes, which stay from one task to the next. */
private object Workers {
  final class Worker(val process: Process) {
    private val in = new DataInputStream(process.getInputStream)
    private val out = new DataOutputStream(process.getOutputStream)

    def ask(kind: String, bytes: Array[Byte]): Message = {
      Messages.write(out, Messages.of(kind) :+ bytes)
      Messages.read(in)
    }
  }

  /** Where it can be, this is a folder that the cluster clears even if the executor is killed. */
  private val folder: Path = {
    val own = sys.env.get("SPARK_EXECUTOR_DIRS").orElse(sys.env.get("LOCAL_DIRS"))
    val parent = own.fold(sys.props("java.io.tmpdir"))(_.split(s"[,${File.pathSeparator}]").head)
    Files.createTempDirectory(Paths.get(parent), "duckomics-worker")
  }
  private val idle = new ConcurrentLinkedDeque[Worker]
  private var installed = Set.empty[Long]
  private val timer = Executors.newSingleThreadScheduledExecutor { (work: Runnable) =>
    val thread = new Thread(work)
    thread.setDaemon(true)
    thread
  }
  sys.addShutdownHook(FileUtils.deleteQuietly(folder.toFile))

  /** Each entry has a path, its kind, and a file's bytes or a link's target. */
  def install(entries: Broadcast[Message]): Unit = synchronized {
    if (!installed(entries.id)) {
      for (entry <- entries.value.grouped(3)) {
        val path = folder.resolve(text(entry(0)))
        Files.createDirectories(path.getParent)
        Files.deleteIfExists(path)
        if (text(entry(1)) == "link") Files.createSymbolicLink(path, folder.resolve(text(entry(2))))
        else Files.write(path, entry(2))
      }
      installed += entries.id
    }
  }

  /** An idle worker, or a new one from the first command that starts. */
  def take(commands: List[String]): Option[Worker] =
    Iterator.continually(idle.pollFirst()).takeWhile(_ != null).find(_.process.isAlive).orElse {
      commands.iterator.map(start).collectFirst { case Some(worker) => worker }
    }

  private def start(command: String): Option[Worker] = {
    val builder = new ProcessBuilder(command, folder.resolve("worker.mjs").toString, folder.toString)
    builder.redirectError(Redirect.INHERIT).environment.put("TMPDIR", folder.toString)
    try Some(new Worker(builder.start()))
    catch { case _: IOException => None }
  }

  /** If the process dies the task fails, and Spark runs it again. */
  def run(worker: Worker, bundle: Array[Byte], params: Broadcast[Array[Byte]]): Message = {
    val task = TaskContext.get()
    val stopIfCancelled: Runnable = () => if (task.isInterrupted()) worker.process.destroyForcibly()
    val watch = timer.scheduleWithFixedDelay(stopIfCancelled, 100, 100, TimeUnit.MILLISECONDS)
    try {
      val first = worker.ask("bundle", bundle)
      // An empty reply asks for the parameters, the first time that a worker meets a pass.
      val reply = if (first.isEmpty) worker.ask("params", params.value) else first
      watch.cancel(false)
      idle.addFirst(worker)
      reply
    } catch {
      case error: Throwable =>
        watch.cancel(false)
        val status = worker.process.destroyForcibly().waitFor()
        throw if (error.isInstanceOf[IOException]) new IOException(s"Node ended with status $status", error) else error
    }
  }
}
