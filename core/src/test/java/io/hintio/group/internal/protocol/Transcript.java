package io.hintio.group.internal.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Notes what a reader delivers, apart from the signs of life, whose number depends on how the bytes are cut. */
final class Transcript implements FrameReader.Receiver {
    final List<String> events = new ArrayList<>();

    static String of(byte[] message) {
        return "message of " + message.length + " with hash " + Arrays.hashCode(message);
    }

    @Override
    public void message(byte[] message) {
        events.add(of(message));
    }

    @Override
    public void pulled(int tag) {
        events.add("pull " + tag);
    }

    @Override
    public void dataArriving() {}

    @Override
    public void alive() {
        events.add("alive");
    }

    @Override
    public void goodbye() {
        events.add("goodbye");
    }
}
