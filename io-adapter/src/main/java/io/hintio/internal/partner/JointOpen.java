package io.hintio.internal.partner;

import io.hintio.core.internal.hints.HintTable;
import io.hintio.group.Group;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Member;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.open.Session;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One rank's part when each rank of a group opens a {@code local:} file of its own. */
final class JointOpen {
    private final LocalOpen open;
    private final MountQueue queue;
    private final MountQueue requests;

    private record Prepared(Protection protection, Target target, Channel channel) {}

    /** {@code requests} serves other ranks, whose own steps may hold all threads of {@code queue} while they wait. */
    JointOpen(LocalOpen open, MountQueue queue, MountQueue requests) {
        this.open = open;
        this.queue = queue;
        this.requests = requests;
    }

    Mono<Session> run(Group group, Loop loop) {
        return Member.of(group)
                .channel(loop::executeFairly)
                .collective("open of local: files", step -> named(prepare(step)))
                .flatMap(prepared -> prepared.channel
                        .collective("open", step -> named(reach(prepared, step)))
                        .doOnError(failure -> prepared.channel.close()));
    }

    /**
     * The first half of an open. It changes nothing on any device, so that if one rank has a bad name or a bad map, all
     * ranks fail before any has changed a file.
     */
    private Mono<Prepared> prepare(CollectiveCall step) {
        Channel channel = step.newChannel();
        return onThread(() -> open.find(channel))
                .zipWhen(target -> onThread(() -> open.wantsCopies(target)))
                .flatMap(found -> {
                    Target target = found.getT1();
                    boolean hinted = found.getT2();
                    serve(target.device(), channel);
                    return step.requireSame(Map.of(HintTable.HINTIO_PARTNER_COPY.name(), Boolean.toString(hinted)))
                            .then(Mono.fromSupplier(
                                    () -> new Prepared(open.protect(target, hinted, channel), target, channel)));
                });
    }

    private void serve(LocalDevice device, Channel channel) {
        channel.serve(
                CopyRequest.CODEC,
                CopyRequest.ANSWER,
                (rank, request) -> Adapter.finishing(requests, "copy", request.name(), () -> device.hold(request)));
    }

    private Mono<Session> reach(Prepared prepared, CollectiveCall step) {
        Protection protection = prepared.protection;
        step.onFailure(change(protection::release));
        return change(protection::recover)
                // All ranks finish restoring first, because a restore may recreate the device on which another rank is
                // about to mark its copy.
                .then(step.barrier())
                .then(onThread(() -> open.reach(prepared.target, protection)))
                .doOnNext(own -> step.onFailure(Adapter.ofCallback(then -> own.closeLater(false, then))))
                .map(own -> new JointSession(own, protection, queue, prepared.channel));
    }

    private <T> Mono<T> onThread(Work<@Nullable T> work) {
        return Adapter.finishing(queue, "open", open.call().name().text(), work);
    }

    private Mono<Void> change(Work.Task work) {
        return onThread(work);
    }

    private <T> Mono<T> named(Mono<T> work) {
        return work.onErrorMap(
                failure -> Failures.during("open", open.call().name().text(), failure));
    }
}
