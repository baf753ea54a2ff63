package dev.wdproxy.testkit.fake.hive;

/** A database's catalog and name, both normalized. */
record DbName(String catalog, String name) {
    @Override
    public String toString() {
        return catalog + "." + name;
    }
}
