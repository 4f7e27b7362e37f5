package wekabridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.Component;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.swing.JMenuItem;
import javax.swing.JOptionPane;
import javax.swing.JPopupMenu;
import javax.swing.SwingUtilities;
import weka.classifiers.evaluation.Prediction;
import weka.core.Attribute;
import weka.core.WekaPackageManager;
import weka.gui.ResultHistoryPanel;
import weka.gui.visualize.plugins.VisualizePlugin;

/** "Entropy Triangle" in the Explorer's result menu. weka-bridge draws it in the browser. */
public class TriangleMenu implements VisualizePlugin {
  private static final Graph CHOSEN = new Graph();
  private static Path folder;

  @Override
  public JMenuItem getVisualizeMenuItem(ArrayList<Prediction> predictions, Attribute target) {
    if (predictions == null || target == null || !target.isNominal()) {
      return null;
    }
    JMenuItem item = new JMenuItem("Entropy Triangle");
    String[] report = {""};
    // Weka hands plugins no names, but the open menu leads back to the result that it is for.
    item.addHierarchyListener(event -> {
      if (item.isShowing()) {
        report[0] = selectedReport(item);
      }
    });
    item.addActionListener(event -> {
      CHOSEN.add(predictions, target.numValues(), report[0]);
      String arff = CHOSEN.toArff();
      new Thread(() -> open(arff), "Entropy Triangle").start();
    });
    return item;
  }

  private static String selectedReport(Component part) {
    while (part != null && !(part instanceof ResultHistoryPanel)) {
      part = part instanceof JPopupMenu ? ((JPopupMenu) part).getInvoker() : part.getParent();
    }
    return part == null ? "" : String.valueOf(((ResultHistoryPanel) part).getSelectedBuffer());
  }

  private static synchronized void open(String arff) {
    try {
      if (folder == null) {
        folder = Files.createTempDirectory("entropy-triangle");
      }
      Path graph = Files.write(folder.resolve("graph.arff"), arff.getBytes(UTF_8));
      Path page = folder.resolve("triangle.html");
      Path log = folder.resolve("log.txt");
      List<String> command = launcher();
      Collections.addAll(command, "triangle", graph.toString(), "-o", page.toString(), "--open");
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      if (builder.redirectOutput(log.toFile()).start().waitFor() != 0) {
        complain(new String(Files.readAllBytes(log), UTF_8));
      }
    } catch (IOException | InterruptedException error) {
      complain(error.getMessage() + "\nRun: weka-bridge packages into-weka");
    }
  }

  /** The Python that installed this package, or else the command on the PATH. */
  private static List<String> launcher() throws IOException {
    Path recorded = WekaPackageManager.PROPERTIES_DIR.toPath().resolve("weka-bridge-python.txt");
    if (!Files.exists(recorded)) {
      return new ArrayList<>(Collections.singletonList("weka-bridge"));
    }
    String python = new String(Files.readAllBytes(recorded), UTF_8).trim();
    return new ArrayList<>(Arrays.asList(python, "-P", "-m", "weka_bridge"));
  }

  private static void complain(String message) {
    SwingUtilities.invokeLater(() ->
        JOptionPane.showMessageDialog(null, message, "Entropy Triangle", JOptionPane.ERROR_MESSAGE));
  }

  @Override
  public String getMinVersion() { return "3.8.1"; }

  @Override
  public String getMaxVersion() { return "4.0.0"; }

  @Override
  public String getDesignVersion() { return "3.9.7"; }
}
