package examples;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;

/** Reads a whole file on an event loop and prints its length. */
public class CountBytes {
    public static void main(String[] args) {
        try (HintIO io = HintIO.create()) {
            Info info = Info.of("access_style", "sequential"); // beats the site's hint file
            var count = io.withFile(
                    args[0],
                    Mode.READ,
                    info,
                    file -> file.scan(ByteBuffer::remaining).reduce(0L, Long::sum));
            System.out.println(count.block() + " bytes");
        }
    }
}
