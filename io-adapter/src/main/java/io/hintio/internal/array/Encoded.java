package io.hintio.internal.array;

/**
 * Lets the library reach a type's encoding without a public method on the type. It is not nested in {@link Encoding},
 * because Java 17's javadoc fails on a superclass within a record.
 */
public abstract class Encoded<A> {
    final Encoding<A> encoding;

    protected Encoded(Encoding<A> encoding) {
        this.encoding = encoding;
    }
}
