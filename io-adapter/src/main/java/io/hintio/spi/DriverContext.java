package io.hintio.spi;

import io.hintio.core.Settings;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * What hintio lends to a driver.
 *
 * @param settings the settings in force
 * @param blockingPool the bounded pool for calls that may wait; its threads are never interrupted
 * @param eventLoops every loop that a file may belong to
 */
public record DriverContext(Settings settings, Executor blockingPool, List<EventLoop> eventLoops) {}
