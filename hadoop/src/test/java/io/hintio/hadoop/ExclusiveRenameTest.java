package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The rename of {@code FileContext} without {@code OVERWRITE}, raced from two clients of one server. */
class ExclusiveRenameTest {
    @OnStorage(value = Storage.CEPHFS, inLongRun = Storage.CEPHFS, drivers = "uring")
    void exactlyOneHostGetsTheNameForAFileOrADirectory(Clients clients) throws Exception {
        for (int round = 0; round < Effort.of(20, 500); round++) {
            String name = "commit-" + round;
            String content = round % 2 == 0 ? "" : "/part";
            CyclicBarrier start = new CyclicBarrier(2);

            List<Boolean> won = clients.each(client -> Mono.fromCallable(() -> {
                        FileContext context = FileContextTest.context(client.io());
                        String draft = client.path("draft-" + client.rank() + "-" + name)
                                .toString();
                        try (OutputStream out = context.create(
                                new Path(draft + content),
                                EnumSet.of(CreateFlag.CREATE),
                                Options.CreateOpts.createParent())) {
                            out.write(client.rank());
                        }
                        start.await();
                        try {
                            context.rename(
                                    new Path(draft), new Path(client.path(name).toString()));
                            return true;
                        } catch (FileAlreadyExistsException lost) {
                            return false;
                        }
                    })
                    .subscribeOn(Schedulers.boundedElastic()));

            assertThat(won).containsExactlyInAnyOrder(true, false);
            assertThat(clients.stored(name + content)).containsExactly(won.indexOf(true));
        }
    }
}
