/** What a {@code HintIO} sets up once: its settings, components, threads and hint file. */
@NullMarked
package io.hintio.internal.site;

import org.jspecify.annotations.NullMarked;
