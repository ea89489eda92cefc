package io.hintio;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.spi.Component;
import io.hintio.group.Group;
import io.hintio.group.internal.Member;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.open.Site;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A started {@link HintIO}: its site, its open files and the way to more. */
final class Instance {
    final Site site;
    final Sessions sessions;
    final Router router;

    private final Queue<Member> openingTogether = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean closeBegun = new AtomicBoolean();
    private final CompletableFuture<Void> filesClosed = new CompletableFuture<>();
    private final CompletableFuture<Void> closed;

    /** Blocks. */
    Instance(Settings settings, @Nullable Vertx vertx, List<Component> components) {
        site = new Site(settings, vertx, components);
        sessions = new Sessions(site.resources(), settings);
        router = new Router(site);
        closed = filesClosed
                .handle((ignored, failure) -> site.close())
                .thenCompose(stopped -> stopped)
                .thenCompose(stopped -> filesClosed);
        site.loops().beforeVertxCloses(this::close);
    }

    OpenCall call(Group group, String path, Set<Mode> modes, Info info, @Nullable Context caller) {
        return new OpenCall(path, path, modes, info, site.loops().loopFor(caller), group);
    }

    /** Tells the opening on the call's loop. */
    void open(OpenCall call, Opening opening) {
        Member member = call.group().size() == 1 ? null : Member.of(call.group());
        if (member != null) {
            openingTogether.add(member);
        }
        sessions.open(() -> router.open(call), (handle, failure) -> {
            if (member != null) {
                openingTogether.remove(member);
            }
            call.loop().signal(() -> opening.ended(handle, failure));
        });
    }

    CompletableFuture<Void> close() {
        if (!closeBegun.getAndSet(true)) {
            // Closing waits for the opens under way, and these would wait for ranks that may never come.
            openingTogether.forEach(member -> member.giveUp("closed its HintIO during open"));
            sessions.closeAll().subscribe(null, filesClosed::completeExceptionally, () -> filesClosed.complete(null));
        }
        return closed;
    }
}
