<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>retsim</groupId>
    <artifactId>retsim-adapters</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>retsim-spark</artifactId>
  <description>OpenHouse's retention and VACUUM, run on real Spark and Iceberg.</description>

  <properties>
    <!-- Spark 3.5 supports no Java release after 17, and needs the Jackson that it was built with. -->
    <maven.compiler.release>17</maven.compiler.release>
    <jackson.version>2.15.2</jackson.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>retsim</groupId>
      <artifactId>retsim-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.10</version>
      <exclusions>
        <!-- 56 MB that only streaming queries use. -->
        <exclusion>
          <groupId>org.rocksdb</groupId>
          <artifactId>rocksdbjni</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.5.2</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
