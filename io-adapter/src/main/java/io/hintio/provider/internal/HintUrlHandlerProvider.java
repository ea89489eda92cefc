package io.hintio.provider.internal;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.net.spi.URLStreamHandlerProvider;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@code path.toUri().toURL()} work for a path of the scheme {@code hintio}, as class loaders and XML parsers
 * need. Such a URL opens as the {@code file} URL of the same path does.
 */
public final class HintUrlHandlerProvider extends URLStreamHandlerProvider {
    /** For {@link java.util.ServiceLoader}. It starts nothing. */
    public HintUrlHandlerProvider() {}

    @Override
    public @Nullable URLStreamHandler createURLStreamHandler(String protocol) {
        return HintFileSystemProvider.SCHEME.equals(protocol) ? Handler.create() : null;
    }

    private static final class Handler extends URLStreamHandler {
        /** Names only the JDK's type, so that the verifier does not load this class for other protocols. */
        static URLStreamHandler create() {
            return new Handler();
        }

        @Override
        @SuppressWarnings("deprecation") // a URL may hold characters, such as spaces, that a URI refuses
        protected URLConnection openConnection(URL url) throws IOException {
            if (!url.getHost().isEmpty()) {
                throw new MalformedURLException(url + " is not of the form hintio:///absolute/path, with no host");
            }
            return new URL("file", "", url.getFile()).openConnection();
        }

        @Override
        protected URLConnection openConnection(URL url, Proxy unused) throws IOException {
            return openConnection(url);
        }
    }
}
