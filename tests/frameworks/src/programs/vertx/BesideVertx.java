package example;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.impl.launcher.commands.VersionCommand;

/** Calls hintio from an event loop of the host's own Vert.x 4, as a Quarkus route would. */
public class BesideVertx {
    public static void main(String[] args) {
        Vertx vertx = Vertx.vertx();
        try (HintIO io = HintIO.create()) {
            Future<String> report = Future.future(promise -> vertx.runOnContext(begun -> Future.fromCompletionStage(
                            io.withFile(args[0], Mode.READ, ParallelFile::size).toFuture(), vertx.getOrCreateContext())
                    .map(size -> size + " bytes on Vert.x " + VersionCommand.getVersion())
                    .onComplete(promise)));
            System.out.println(report.toCompletionStage().toCompletableFuture().join());
        } finally {
            vertx.close();
        }
    }
}
