package io.hintio.promises;

import static io.hintio.testing.DriverCall.Kind.ADVISE;
import static io.hintio.testing.DriverCall.Kind.DELETE;
import static io.hintio.testing.DriverCall.Kind.OPEN;
import static io.hintio.testing.DriverCall.Kind.RENAME;
import static io.hintio.testing.DriverCall.Kind.SYNC_DIRECTORY;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Hooks;

/** Disturbs a {@link Use} at its first call to the driver, then at its second, and so on to its last. */
abstract class SweepContract {
    private static final List<Errno> ERRNOS = List.of(Errno.EIO, Errno.ENOSPC, Errno.EDQUOT, Errno.EMFILE);

    static final DriverCall.Kind[] DATA_CALLS = {
        DriverCall.Kind.READ, DriverCall.Kind.WRITE, DriverCall.Kind.RESIZE, DriverCall.Kind.ALLOCATE
    };

    @TempDir
    Path directory;

    final String driver;
    private final Use use;
    private final List<Throwable> dropped = new CopyOnWriteArrayList<>();
    Rig rig;

    SweepContract(String driver, Use use) {
        this.driver = driver;
        this.use = use;
    }

    @BeforeEach
    void start() {
        rig = new Rig(driver);
        Hooks.onErrorDropped(dropped::add);
    }

    @AfterEach
    void stop() {
        Hooks.resetOnErrorDropped();
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void aCallThatFailsOnceGivesOneErrorWithItsCause() throws IOException {
        sweepErrnos(n -> rig.driver.on().nth(n));
    }

    @Test
    void callsThatKeepFailingGiveOneErrorWithTheirCause() throws IOException {
        sweepErrnos(n -> rig.driver.on().from(n));
    }

    @Test
    void withNoMemoryToSpareAFailedCallStillGivesOneError() throws IOException {
        rig.close();
        rig = new Rig(driver, "HINTIO_POOL_SIZE", "0");
        sweepErrnos(n -> rig.driver.on(DATA_CALLS).nth(n));
    }

    @Test
    void anErrorThrownInACallEndsEveryRank() throws IOException {
        sweep(n -> {
            Fault fault = rig.driver.on(DATA_CALLS).nth(n).run(call -> {
                throw new StackOverflowError("thrown on purpose");
            });
            Trial trial = new Trial(rig, use, directory);
            List<Throwable> failures = trial.failures();
            assertThat(failures)
                    .hasSize(fault.hits() * use.ranks())
                    .allSatisfy(failure -> assertThat(failure).hasMessageContaining("thrown on purpose"));
            trial.verify(failures.isEmpty());
            return fault.hits() > 0;
        });
    }

    @Test
    void anInterruptedCallIsRepeated() throws IOException {
        // The drivers themselves repeat the calls that take a name.
        Set<DriverCall.Kind> byName = Set.of(OPEN, RENAME, DELETE, SYNC_DIRECTORY);
        sweep(n -> expectSuccess(rig.driver
                .on()
                .where(call -> !byName.contains(call.kind()))
                .from(n)
                .times(3)
                .fail(Errno.EINTR)));
    }

    @Test
    void aShortTransferIsContinued() throws IOException {
        sweep(n -> expectSuccess(rig.driver.on().nth(n).shorten(call -> (int) call.length() / 2 + 1)));
    }

    @Test
    void closingTheInstanceEndsEverything() throws IOException {
        sweep(n -> whileHeld(n, (trial, hold) -> {
            CompletableFuture<Void> closed = rig.io.closeAsync().toFuture();
            assertThat(closed).as("the close, with a call in flight").isNotDone();
            hold.release();
            Throwable failure = Rig.outcomeOf(closed);
            assertThat(failure == null || isClosed(failure))
                    .as("the close gave " + failure)
                    .isTrue();
            expectSuccessOrClosed(trial);
            rig = new Rig(driver);
        }));
    }

    /** Each pass gives the calls the errnos in turn; the long run makes enough passes to give each call all of them. */
    private void sweepErrnos(IntFunction<Fault> fault) throws IOException {
        for (int pass = 0; pass < Effort.of(1, ERRNOS.size()); pass++) {
            int shift = pass + Rig.DRIVERS.indexOf(driver);
            sweep(n -> {
                Errno errno = ERRNOS.get((n + shift) % ERRNOS.size());
                return expectFailure(fault.apply(n).fail(errno), errno);
            });
        }
    }

    private boolean expectFailure(Fault fault, Errno errno) throws IOException {
        Trial trial = new Trial(rig, use, directory);
        List<Throwable> failures = trial.failures();
        trial.verify(failures.isEmpty());
        if (failures.isEmpty()) {
            assertThat(rig.driver.calls())
                    .as("calls whose failure went unreported")
                    .noneMatch(
                            call -> call.failure() != null && Failures.is(call.failure(), errno) && !isOptional(call));
        } else {
            assertThat(failures)
                    .hasSize(use.ranks())
                    .allSatisfy(failure -> assertThat(failure).isInstanceOfSatisfying(HintIOException.class, typed -> {
                        assertThat(typed.errorClass()).isEqualTo(errno.errorClass());
                        assertThat(typed.errno()).contains(errno);
                        assertThat(typed.operation()).isPresent();
                        assertThat(typed.path().orElse("")).endsWith("/data");
                    }));
        }
        return fault.hits() > 0;
    }

    /** Advice and direct I/O are only hints, so the file goes on without them. */
    private static boolean isOptional(DriverCall call) {
        return call.kind() == ADVISE
                || (call.kind() == OPEN && ((OpenRequest) call.detail()).has(OpenRequest.Flag.DIRECT));
    }

    private boolean expectSuccess(Fault fault) throws IOException {
        Trial trial = new Trial(rig, use, directory);
        assertThat(trial.failures()).isEmpty();
        trial.verify(true);
        return fault.hits() > 0;
    }

    void expectSuccessOrClosed(Trial trial) throws IOException {
        List<Throwable> failures = trial.failures();
        assertThat(failures).allMatch(this::isClosed);
        trial.verify(failures.isEmpty());
    }

    /** A rank may first hear of it from another that has left, or that called close in place of what is due. */
    boolean isClosed(Throwable failure) {
        return failure instanceof HintIOException typed
                && (typed.errorClass() == ErrorClass.CLOSED
                        || (use.ranks() > 1
                                && Set.of(ErrorClass.GROUP_BROKEN, ErrorClass.NOT_SAME)
                                        .contains(typed.errorClass())));
    }

    boolean whileHeld(int n, Disturbance disturbance) throws IOException {
        Fault hold = rig.driver.on().nth(n).hold();
        Trial trial = new Trial(rig, use, directory);
        if (!trial.reaches(hold)) {
            assertThat(trial.failures()).isEmpty();
            trial.verify(true);
            return false;
        }
        disturbance.apply(trial, hold);
        return true;
    }

    void sweep(Step step) throws IOException {
        int n = 0;
        for (boolean reached = true; reached; ) {
            rig.driver.heal();
            rig.driver.forgetCalls();
            try {
                reached = step.reachesCall(++n);
                assertThat(dropped).as("errors that no subscriber took").isEmpty();
            } catch (AssertionError failure) {
                throw new AssertionError(
                        use + " on " + driver + ", at call " + n + " of " + rig.driver.calls() + ": "
                                + failure.getMessage(),
                        failure);
            }
        }
        assertThat(n).as("the calls swept").isGreaterThan(2);
    }

    interface Step {
        boolean reachesCall(int n) throws IOException;
    }

    interface Disturbance {
        void apply(Trial trial, Fault hold) throws IOException;
    }
}
