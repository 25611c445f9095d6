import os
import socket
import sys
from pathlib import Path

import pytest

import samewise

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="session")
def connect_port() -> int:
    with socket.socket() as free:
        free.bind((LOOPBACK, 0))
        return free.getsockname()[1]


@pytest.fixture(scope="session")
def cluster(connect_port, tmp_path_factory):
    """Two executor processes and a Spark Connect server. Without Spark or Java, this fails."""
    import pyspark
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(Path(samewise.__file__).parents[1]), prepend=os.pathsep)
        settings = {
            "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
            "spark.connect.grpc.binding.address": LOOPBACK,
            "spark.connect.grpc.binding.port": connect_port,
            "spark.cores.max": 2,
            "spark.scheduler.minRegisteredResourcesRatio": 1,
            "spark.sql.shuffle.partitions": 2,
            "spark.sql.warehouse.dir": str(folder),
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            # Small tables in several blocks, and start-up time over peak speed.
            "spark.samewise.blockRows": 1000,
            "spark.sql.codegen.wholeStage": False,
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


@pytest.fixture
def spark(cluster):
    yield cluster
    cluster.conf.set("spark.samewise.blockRows", 1000)
