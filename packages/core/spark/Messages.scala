package duckomics

import java.io.{DataInputStream, DataOutputStream}
import java.nio.charset.StandardCharsets.UTF_8

/** A message is a count of fields, and then each field's length and bytes. See also src/executor/spark/wire.ts. */
object Messages {
  type Message = Array[Array[Byte]]

  def read(in: DataInputStream): Message = Array.fill(in.readInt()) {
    val field = new Array[Byte](in.readInt())
    in.readFully(field)
    field
  }

  def write(out: DataOutputStream, message: Message): Unit = {
    out.writeInt(message.length)
    for (field <- message) {
      out.writeInt(field.length)
      out.write(field)
    }
    out.flush()
  }

  def of(fields: Any*): Message = fields.map(_.toString.getBytes(UTF_8)).toArray

  def text(field: Array[Byte]): String = new String(field, UTF_8)
}
