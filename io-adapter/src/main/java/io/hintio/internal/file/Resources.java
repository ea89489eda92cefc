package io.hintio.internal.file;

import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.threads.BlockingPool;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What all files of one {@code HintIO} share. */
public record Resources(
        BlockingPool blocking, BufferPool buffers, @Nullable Platform platform, int maxQueued, Duration lockTimeout) {}
