package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.cli.copy.Crew;
import io.hintio.cli.copy.Halt;
import io.hintio.cli.copy.TreeCopy;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.group.Group;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/**
 * Runs a tree's copy on the ranks of this job, and reports on it.
 *
 * @param alone whether to leave out the other ranks
 */
record TreeJob(HintIO io, CommandLine command, boolean alone) {
    /** Gives the exit status. */
    int copy(String source, String target, Info hints) {
        TreeReport report = new TreeReport(command.getErr());
        Halt halt = new Halt();
        Crew crew;
        try (report;
                Group job = join()) {
            crew = Interruptible.call(() -> halt.because(new CancellationException()), () -> {
                // After a signal the JVM ends as soon as this returns, so the instance is closed first.
                try (io) {
                    Crew sharing = TreeCopy.run(io, job, source, target, hints, report, halt);
                    report.addOthers(sharing);
                    return sharing;
                }
            });
        }
        if (crew.isLeader()) {
            command.getOut().println(report.summary());
        }
        return report.hasFailures() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private @Nullable Group join() {
        try {
            return !alone && Group.worldHasOthers() ? Group.world() : null;
        } catch (HintIOException failure) {
            if (failure.errorClass() != ErrorClass.CONFIGURATION) {
                throw failure;
            }
            command.getErr().println(ErrorReport.line(failure) + "; so this process copies the whole tree");
            return null;
        }
    }
}
