package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetAllFunctionsResponse;
import org.apache.hadoop.hive.metastore.api.GetFunctionsRequest;
import org.apache.hadoop.hive.metastore.api.GetFunctionsResponse;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TException;

/** Permanent functions. */
interface FunctionCalls extends Calls {
    @Override
    default void create_function(Function function) throws TException {
        StoredDatabase database = store().database(store().name(function.getCatName(), function.getDbName()));
        if (database.functions.containsKey(Names.normal(function.getFunctionName()))) {
            throw new AlreadyExistsException("Function " + function.getFunctionName() + " already exists");
        }
        if (!store().isValidName(function.getFunctionName(), false) || !function.isSetClassName()) {
            throw new InvalidObjectException(function.getFunctionName() + " needs a valid name and a class name");
        }
        function.setCreateTime(Store.now());
        put(database, function);
        store().events.function("CREATE_FUNCTION", function);
    }

    private void put(StoredDatabase database, Function function) {
        function.setCatName(store().catalogField(database.name));
        function.setDbName(database.name.name());
        function.setFunctionName(Names.normal(function.getFunctionName()));
        database.functions.put(function.getFunctionName(), function);
    }

    @Override
    default Function get_function(String database, String name) throws TException {
        Function function = functions(store().flat(database)).get(Names.normal(name));
        if (function == null) {
            throw new NoSuchObjectException("Function " + database + "." + name + " does not exist");
        }
        return function;
    }

    @Override
    default void alter_function(String database, String name, Function function) throws TException {
        DbName from = store().flat(database);
        StoredDatabase target = store().databases.get(store().name(from.catalog(), function.getDbName()));
        Function before = functions(from).get(Names.normal(name));
        if (before == null || target == null) {
            throw new MetaException("function " + name + " doesn't exist, or its new database doesn't");
        }
        Function inTheWay = target.functions.get(Names.normal(function.getFunctionName()));
        if (inTheWay != null && !inTheWay.equals(before)) {
            throw new MetaException("Function " + function.getFunctionName() + " already exists");
        }
        functions(from).remove(before.getFunctionName());
        put(target, function);
    }

    @Override
    default void drop_function(String database, String name) throws TException {
        Function function = functions(store().flat(database)).remove(Names.normal(name));
        if (function == null) {
            throw new NoSuchObjectException("Function " + name + " does not exist");
        }
        store().events.function("DROP_FUNCTION", function);
    }

    @Override
    default List<String> get_functions(String database, String pattern) throws TException {
        return Names.matching(functions(store().flat(database)).keySet(), pattern);
    }

    @Override
    default GetFunctionsResponse get_functions_req(GetFunctionsRequest request) {
        Map<String, Function> functions = functions(store().name(request.getCatalogName(), request.getDbName()));
        List<String> names = Names.matching(functions.keySet(), request.getPattern());
        GetFunctionsResponse response = new GetFunctionsResponse();
        if (request.isReturnNames()) {
            response.setFunction_names(names);
        } else {
            response.setFunctions(names.stream().map(functions::get).toList());
        }
        return response;
    }

    @Override
    default GetAllFunctionsResponse get_all_functions() {
        GetAllFunctionsResponse response = new GetAllFunctionsResponse();
        response.setFunctions(new ArrayList<>());
        store().matching(null, null)
                .forEach(database -> database.functions.values().forEach(response::addToFunctions));
        return response;
    }

    private Map<String, Function> functions(DbName name) {
        StoredDatabase database = store().databases.get(name);
        return database == null ? new HashMap<>() : database.functions;
    }
}
