import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.spark.sql.SparkSession;

/** Spark's end of the harness's SqlSession: answers each statement with its rows, or with the text of its failure. */
public final class SparkSqlServer {
    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            System.out.println("Serving SQL on port " + listener.getLocalPort() + ".");
            try (Socket socket = listener.accept();
                    ObjectOutputStream out = new ObjectOutputStream(socket.getOutputStream());
                    ObjectInputStream in = new ObjectInputStream(socket.getInputStream())) {
                while (true) {
                    out.writeObject(answer(spark, (String) in.readObject()));
                    out.flush();
                }
            }
        }
    }

    private static Object answer(SparkSession spark, String statement) {
        try {
            return spark.sql(statement).collectAsList().stream()
                    .map(row -> row.mkString(", "))
                    .toArray(String[]::new);
        } catch (Exception | LinkageError failure) {
            failure.printStackTrace();
            StringBuilder text = new StringBuilder(failure.toString());
            for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
                text.append("\nCaused by: ").append(cause);
            }
            return text.toString();
        }
    }
}
