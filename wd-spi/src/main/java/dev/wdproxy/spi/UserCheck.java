package dev.wdproxy.spi;

/**
 * Decides whether a user has any access at all. A plugin asks before it issues a credential, such as a delegation
 * token, to that user. Guards implement it. Many threads call it at once, and it may block.
 */
@FunctionalInterface
public interface UserCheck {
    /**
     * Returns normally if the user, once authenticated, could be allowed at least one call from at least one address.
     *
     * @throws CallRefusedException if the user has no access. The message names the plugin that refused
     * @throws ProxyException if the check could not be made
     */
    void requireAccess(String user) throws ProxyException;
}
