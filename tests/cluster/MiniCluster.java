import java.io.File;
import java.io.FileOutputStream;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;

/** HDFS and YARN on loopback. Takes a folder, and writes the clients' configuration into conf/. */
public class MiniCluster {
    public static void main(String[] arguments) throws Exception {
        BasicConfigurator.configure();
        Logger.getRootLogger().setLevel(Level.WARN);
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        File folder = new File(arguments[0]);
        Configuration conf = new YarnConfiguration();
        conf.setInt("dfs.replication", 1);
        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, new File(folder, "hdfs")).build();
        hdfs.waitActive();

        conf.set("fs.defaultFS", "hdfs://127.0.0.1:" + hdfs.getNameNodePort());
        conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
        conf.set("yarn.nodemanager.bind-host", "127.0.0.1");
        conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 32768);
        // By default a node refuses work once its disk is 90% full, however much room is left.
        conf.setFloat(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
        conf.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 250);
        conf.set(
            "yarn.nodemanager.env-whitelist",
            "JAVA_HOME,JAVA_TOOL_OPTIONS,PATH,LANG,SPARK_LOCAL_IP,AWS_EC2_METADATA_DISABLED");
        conf.set("yarn.scheduler.capacity.root.queues", "default");
        conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
        conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
        MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
        yarn.init(conf);
        yarn.start();
        yarn.waitForNodeManagersToConnect(300_000);

        Configuration client = new Configuration(false);
        yarn.getConfig()
            .getValByRegex("^(fs.defaultFS|dfs.replication|yarn.resourcemanager.*address)$")
            .forEach(client::set);
        File draft = new File(folder, "core-site.xml");
        try (FileOutputStream file = new FileOutputStream(draft)) {
            client.writeXml(file);
        }
        Files.copy(draft.toPath(), new File(folder, "conf/yarn-site.xml").toPath());
        draft.renameTo(new File(folder, "conf/core-site.xml"));
        Thread.currentThread().join();
    }
}
