package io.hintio.internal.runtime;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What all files of one {@code HintIO} share. */
public record Resources(
        BlockingPool blocking, BufferPool buffers, @Nullable Platform platform, int maxQueued, Duration lockTimeout) {}
