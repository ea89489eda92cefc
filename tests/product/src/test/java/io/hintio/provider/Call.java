package io.hintio.provider;

/**
 * One kind of call in a differential run.
 *
 * @param weight how often it is made, beside the others
 */
record Call(String name, int weight, Body body) {
    /** The result of a call that cannot be made in the present state, and so does not count. */
    static final String SKIPPED = "skipped";

    interface Body {
        /** Takes its arguments from the side's random numbers, and gives all that a caller could observe. */
        Object on(Side side) throws Exception;
    }
}
