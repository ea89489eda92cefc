/** The buffers of callers that block: Hadoop's streams and the {@code java.nio.file} provider. */
@NullMarked
package io.hintio.internal.blocking;

import org.jspecify.annotations.NullMarked;
