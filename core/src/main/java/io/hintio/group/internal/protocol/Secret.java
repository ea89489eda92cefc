package io.hintio.group.internal.protocol;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Roster;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.SecretKey;

/** Makes the nonces and proofs of one rank's handshakes. For one thread at a time. */
public final class Secret {
    static final int NONCE_BYTES = 16;
    static final int PROOF_BYTES = 32;

    private final Mac mac;
    private final SecureRandom random;

    /** Loads the JDK's providers and reads a seed, which may block, so it must not run on an event loop. */
    public Secret(SecretKey key) {
        try {
            mac = Mac.getInstance(Roster.MAC);
            mac.init(key);
            // Unlike the default generator, this one reads no file once it has its seed.
            random = SecureRandom.getInstance("DRBG");
            random.nextInt();
        } catch (GeneralSecurityException missing) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION,
                    "this JVM cannot prove a job's secret: " + missing.getMessage(),
                    null,
                    missing);
        }
    }

    byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        return nonce;
    }

    /** A proof that holds for one side of one connection only. */
    byte[] proof(boolean ofCaller, int caller, int called, byte[] callersNonce, byte[] calledNonce) {
        mac.update(ByteBuffer.allocate(1 + 2 * Integer.BYTES)
                .put((byte) (ofCaller ? 1 : 2))
                .putInt(caller)
                .putInt(called)
                .flip());
        mac.update(callersNonce);
        return mac.doFinal(calledNonce);
    }
}
