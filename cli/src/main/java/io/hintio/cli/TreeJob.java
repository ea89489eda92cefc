package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.cli.copy.Crew;
import io.hintio.cli.copy.TreeCopy;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.group.Group;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Runs a tree's copy on the ranks of this job, and reports on it.
 *
 * @param alone whether to leave out the other ranks
 */
record TreeJob(HintIO io, CommandLine command, boolean alone) {
    /** Gives the exit status. */
    int copy(String source, String target, Info hints) {
        TreeReport report = new TreeReport(command.getErr());
        Optional<Crew> crew;
        try (report;
                Group job = join()) {
            crew = untilSignalled(
                    TreeCopy.run(io, job, source, target, hints, report).delayUntil(report::addOthers));
        }
        if (crew.filter(Crew::isLeader).isPresent()) {
            command.getOut().println(report.summary());
        }
        return report.hasFailures() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private Group join() {
        try {
            return !alone && Group.worldHasOthers() ? Group.world() : Group.solo();
        } catch (HintIOException failure) {
            if (failure.errorClass() != ErrorClass.CONFIGURATION) {
                throw failure;
            }
            command.getErr().println(ErrorReport.line(failure) + "; so this process copies the whole tree");
            return Group.solo();
        }
    }

    /** A signal cancels the work. This then returns nothing at once, and the JVM exits with that signal's status. */
    private <T> Optional<T> untilSignalled(Mono<T> work) {
        Sinks.Empty<Void> signalled = Sinks.empty();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled.tryEmitEmpty();
            Interruptible.closeAtExit(List.of(io));
        }));
        return work.takeUntilOther(signalled.asMono()).blockOptional();
    }
}
