/** What every layer runs on: event loops, threads, pooled memory and the general settings. */
@NullMarked
package io.hintio.internal.runtime;

import org.jspecify.annotations.NullMarked;
