package duckomics

import java.io._
import java.net.Socket
import java.util.concurrent.Executors

import scala.collection.mutable
import scala.concurrent.ExecutionContext

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.{FutureAction, SparkConf, SparkContext}

import duckomics.Messages.{Message, text}

/** Spark's driver, which turns the messages of one Node process into jobs. Tasks and results are only bytes to it. */
object Driver {
  def main(args: Array[String]): Unit = {
    val socket = new Socket("127.0.0.1", args(0).toInt)
    socket.setTcpNoDelay(true)
    val in = new DataInputStream(new BufferedInputStream(socket.getInputStream))
    val out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream))
    out.writeBytes(new BufferedReader(new InputStreamReader(System.in)).readLine())
    out.flush()

    // Spark's scheduler must not wait for Node to read, and Node's end must be seen even while Spark is starting.
    val (writer, handler) = (Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor())
    val driver = new Driver(message => writer.execute(() => Messages.write(out, message)))
    try {
      while (true) {
        val message = Messages.read(in)
        handler.execute(() => driver.handle(message))
      }
    } catch {
      case _: IOException => System.exit(0)
      case error: OutOfMemoryError =>
        error.printStackTrace()
        System.exit(1)
    }
  }
}

private final class Driver(send: Message => Unit) {
  private var context: SparkContext = _
  private var code = Vector.empty[Broadcast[Message]]
  private val passes = mutable.Map.empty[String, Pass]

  def handle(message: Message): Unit =
    try {
      text(message(0)) match {
        case "start" => start(message.tail.map(text))
        case "code"  => code :+= context.broadcast(message.tail)
        case "open"  => passes(text(message(1))) = new Pass(text(message(2)), context.broadcast(message(3)))
        case "job"   => passes(text(message(1))).submit(text(message(2)).toInt, message.drop(3))
        case "close" => passes.remove(text(message(1))).foreach(_.close())
      }
    } catch {
      case error: Throwable => send(Messages.of("stopped", error))
    }

  /** These defaults yield to the cluster's own settings. */
  private def start(secrets: Array[String]): Unit = {
    val conf = new SparkConf()
      .setIfMissing("spark.log.level", "WARN")
      .setIfMissing("spark.ui.enabled", "false")
      // Node bounds the bytes in flight.
      .setIfMissing("spark.driver.maxResultSize", "0")
      .setIfMissing("spark.rpc.message.maxSize", "1024")
    for (pair <- secrets.grouped(2)) conf.set(pair(0), pair(1))
    context = new SparkContext(conf)
  }

  private final class Pass(kernel: String, params: Broadcast[Array[Byte]]) {
    private var jobs = List.empty[FutureAction[Unit]]

    /** Each bundle is one of Spark's tasks, and its result is sent as soon as it is there. */
    def submit(firstId: Int, bundles: Message): Unit = {
      val commands = context.getConf.getOption("spark.duckomics.node") match {
        case Some(node) => List(node)
        case None       => List(sys.env("DUCKOMICS_NODE"), "node")
      }
      context.setJobDescription(kernel)
      val job = context.submitJob(
        context.parallelize(bundles.toList, bundles.length),
        new RunBundle(commands, code, params),
        bundles.indices,
        (i: Int, reply: Message) => send(Messages.of("reply", firstId + i, context.defaultParallelism) ++ reply),
        ()
      )
      job.onComplete(_.failed.foreach { error =>
        val kind = if (context.isStopped) "stopped" else "failed"
        send(Messages.of(kind, error.getMessage, firstId, bundles.length))
      })(ExecutionContext.global)
      jobs = job :: jobs.filterNot(_.isCompleted)
    }

    def close(): Unit = {
      jobs.filterNot(_.isCompleted).foreach(_.cancel())
      params.destroy()
    }
  }
}
