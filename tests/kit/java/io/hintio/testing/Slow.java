package io.hintio.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Marks tests that sweep over faults, start many processes or wait for timeouts. They run under {@code -Dfull}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@EnabledIf(value = "io.hintio.testing.Effort#isFull", disabledReason = "it is slow, and runs under -Dfull")
public @interface Slow {}
