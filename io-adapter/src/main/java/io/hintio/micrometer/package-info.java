/** The counters as Micrometer meters. Only this package needs Micrometer on the class path. */
@NullMarked
package io.hintio.micrometer;

import org.jspecify.annotations.NullMarked;
