package io.hintio.spi;

import io.hintio.core.Settings;
import java.util.concurrent.Executor;

/**
 * What hintio lends to a driver.
 *
 * @param settings the settings in force
 * @param blockingPool a bounded pool, for work of the driver's own; its threads are never interrupted
 * @param mountedNames the calls about names on the storage that the kernel has mounted
 */
public record DriverContext(Settings settings, Executor blockingPool, Namespace mountedNames) {}
