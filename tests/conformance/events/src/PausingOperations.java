import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/**
 * One job's view of a table. Rivals run just before its first commit, which then either compares
 * and sets, or goes through the handlers of Iceberg's REST catalog.
 */
final class PausingOperations implements TableOperations {
  /**
   * Iceberg's own retry of an expiry adds its new choice to the old one, and fails if a ref now
   * holds any of it. retsim's chooses afresh, as a second call does.
   */
  static final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Catalog catalog;
  private final TableIdentifier name;
  private final boolean isRest;
  private final TableOperations own;
  private Runnable rivals;

  PausingOperations(Catalog catalog, TableIdentifier name, boolean isRest, Runnable rivals) {
    this.catalog = catalog;
    this.name = name;
    this.isRest = isRest;
    this.rivals = rivals;
    own = ((BaseTable) catalog.loadTable(name)).operations();
  }

  boolean hasPaused() {
    return rivals == null;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (next.changes().isEmpty())
      return;
    if (!hasPaused()) {
      Runnable once = rivals;
      rivals = null;
      once.run();
    }
    if (isRest) {
      var requirements = UpdateRequirements.forUpdateTable(base, next.changes());
      CatalogHandlers.updateTable(
          catalog, name, UpdateTableRequest.create(name, requirements, next.changes()));
      own.refresh();
      return;
    }
    try {
      own.commit(base, next);
    } catch (CommitFailedException conflict) {
      boolean expires =
          next.changes().stream().anyMatch(MetadataUpdate.RemoveSnapshots.class ::isInstance);
      throw expires ? new StartAgain() : conflict;
    }
  }

  @Override
  public TableMetadata current() {
    return own.current();
  }

  @Override
  public TableMetadata refresh() {
    return own.refresh();
  }

  @Override
  public FileIO io() {
    return own.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return own.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return own.locationProvider();
  }
}
