package io.hintio.verify;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.Group;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.Member;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.scheduler.Schedulers;

/** Keeps the ranks of a verification in step. Each method that takes work is collective, and blocks. */
final class Ranks {
    private static final char DONE = '=';
    private static final char FAILED = '!';
    private static final char REFUSED = '?';

    private final Group group;

    Ranks(Group group) {
        this.group = group;
    }

    /** What ends a trial. If one rank meets it within a step, every rank throws it at the end of that step. */
    static final class Setback extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final boolean refusal;
        private final String detail;

        private Setback(boolean refusal, String detail) {
            super(detail);
            this.refusal = refusal;
            this.detail = detail;
        }

        static Setback failure(String detail) {
            return new Setback(false, detail);
        }

        static Setback refusal(String detail) {
            return new Setback(true, detail);
        }

        boolean isRefusal() {
            return refusal;
        }

        String detail() {
            return detail;
        }
    }

    int rank() {
        return group.rank();
    }

    int size() {
        return group.size();
    }

    String host() {
        return group.hosts().get(rank());
    }

    /** Every rank does the work, and then waits for the others. */
    void all(Runnable work) {
        gather(() -> {
            work.run();
            return "";
        });
    }

    /** One rank does the work, and the others wait for it. */
    void only(int rank, Runnable work) {
        all(rank == rank() ? work : () -> {});
    }

    boolean any(boolean own) {
        return gather(() -> Boolean.toString(own)).contains("true");
    }

    /** Every rank does the work, and gets the results of all. */
    List<String> gather(Supplier<String> work) {
        String own = attempt(work);
        List<String> told = requireNonNull(Member.of(group)
                .channel(Schedulers.parallel()::schedule)
                .collective("verify", call -> call.allGather(own, Codec.STRING))
                .block());
        for (int rank = 0; rank < told.size(); rank++) {
            String result = told.get(rank);
            if (result.charAt(0) != DONE) {
                throw new Setback(result.charAt(0) == REFUSED, "rank " + rank + ": " + result.substring(1));
            }
        }
        return told.stream().map(result -> result.substring(1)).toList();
    }

    private static String attempt(Supplier<String> work) {
        try {
            return DONE + work.get();
        } catch (Setback setback) {
            return (setback.refusal ? REFUSED : FAILED) + setback.detail;
        } catch (HintIOException failure) {
            return failure.errorClass() == ErrorClass.UNSUPPORTED_OPERATION
                    ? REFUSED + failure.reason()
                    : FAILED + String.valueOf(failure.getMessage());
        }
    }
}
