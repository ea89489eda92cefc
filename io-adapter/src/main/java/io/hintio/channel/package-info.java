/** Files for callers that block. */
@NullMarked
package io.hintio.channel;

import org.jspecify.annotations.NullMarked;
