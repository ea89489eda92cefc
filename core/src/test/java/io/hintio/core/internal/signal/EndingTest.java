package io.hintio.core.internal.signal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class EndingTest {
    @Test
    void anErrorThatReactorThrowsOnStillEndsTheWorkOnce() {
        OutOfMemoryError noThread = new OutOfMemoryError("unable to create native thread");
        List<Throwable> endings = new ArrayList<>();

        Ending.of(
                () -> Mono.create(sink -> {
                    throw noThread;
                }),
                (value, failure) -> endings.add(failure));

        assertThat(endings).containsExactly(noThread);
    }
}
