/** What the JVM and its host give to every layer: settings, libraries, the exit hook and failures. */
@NullMarked
package io.hintio.internal.runtime;

import org.jspecify.annotations.NullMarked;
