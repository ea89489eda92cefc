package io.hintio.cli.tune;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.util.List;
import reactor.core.publisher.Mono;

/** Finds out which hints act on this storage. A hint that does nothing would only waste trials. */
final class Probe {
    private final HintIO io;
    private final String path;
    private final Hints defaults;

    /** {@code path} is a scratch name, under which the probe creates and deletes files. */
    Probe(HintIO io, String path) {
        this.io = io;
        this.path = path;
        this.defaults = ofNewFile(Info.empty());
    }

    /** What a new file gets without hints, including its directory's layout. */
    Hints defaults() {
        return defaults;
    }

    List<String> otherDrivers() {
        return requireNonNull(io.components().block()).stream()
                .filter(it -> it.kind() == ComponentInfo.Kind.DRIVER && it.state() == ComponentInfo.State.AVAILABLE)
                .map(ComponentInfo::name)
                .filter(name -> !name.equals(defaults.driver()))
                .filter(name -> io.hints(path, Info.of("hintio_driver", name))
                        .filter(report -> report.driver().equals(name))
                        .onErrorComplete()
                        .blockOptional()
                        .isPresent())
                .toList();
    }

    /** Whether a new file really gets these values, and would not get them without hints. */
    boolean changesSomething(Info wanted) {
        // Asking which hints the name would get is cheap, and rules out most candidates. The rest need a real open,
        // since only that shows whether the storage refuses them.
        return !holds(defaults, wanted)
                && holds(requireNonNull(io.hints(path, wanted).block()), wanted)
                && holds(ofNewFile(wanted), wanted);
    }

    private static boolean holds(Hints report, Info wanted) {
        return wanted.asMap().entrySet().stream()
                .allMatch(entry -> report.get(entry.getKey())
                        .filter(hint -> hint.status() == Hint.Status.APPLIED)
                        .filter(hint -> hint.value().equals(entry.getValue()))
                        .isPresent());
    }

    private Hints ofNewFile(Info hints) {
        return requireNonNull(
                io.withFile(path, Mode.READ_WRITE.and(Mode.CREATE), hints, file -> Mono.just(file.hints()))
                        .delayUntil(report -> io.delete(path))
                        .block());
    }
}
