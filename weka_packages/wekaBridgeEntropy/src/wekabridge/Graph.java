package wekabridge;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weka.classifiers.evaluation.NominalPrediction;
import weka.classifiers.evaluation.Prediction;
import weka.core.Utils;

/** The Explorer results chosen so far, as a graph file that weka-bridge reads. */
final class Graph {
  private final Set<String> rows = new LinkedHashSet<>();

  /** Add a result, given its predictions and its text in the Explorer. */
  void add(List<Prediction> predictions, int classes, String report) {
    double[][] confusion = new double[classes][classes];
    double total = 0, correct = 0, incorrect = 0;
    for (Prediction each : predictions) {
      if (Utils.isMissingValue(each.actual())) {
        continue;
      }
      total += each.weight();
      if (Utils.sum(((NominalPrediction) each).distribution()) > 0) {
        confusion[(int) each.actual()][(int) each.predicted()] += each.weight();
        correct += each.actual() == each.predicted() ? each.weight() : 0;
        incorrect += each.actual() == each.predicted() ? 0 : each.weight();
      }
    }
    String[] scheme = (field(report, "Scheme") + " ").split(" ", 2);
    List<String> cells = new ArrayList<>();
    for (String text : new String[] {field(report, "Relation"), scheme[0], scheme[1].trim()}) {
      cells.add(Utils.quote(text));
    }
    cells.add(Double.toString(correct / total));
    cells.add(Double.toString(incorrect / total));
    for (Statistic statistic : Statistic.values()) {
      cells.add(Double.toString(statistic.of(confusion)));
    }
    rows.add(String.join(",", cells));
  }

  String toArff() {
    StringBuilder text = new StringBuilder("@relation Explorer\n");
    for (String name : new String[] {"Dataset", "Classifier", "Classifier options"}) {
      text.append("@attribute ").append(Utils.quote(name)).append(" string\n");
    }
    text.append("@attribute Correct numeric\n@attribute Incorrect numeric\n");
    for (Statistic statistic : Statistic.values()) {
      text.append("@attribute ").append(Utils.quote(statistic.key)).append(" numeric\n");
    }
    return text + "@data\n" + String.join("\n", rows) + "\n";
  }

  private static String field(String report, String name) {
    Matcher found = Pattern.compile("(?m)^" + name + ": *(.*)$").matcher(report);
    return found.find() ? found.group(1).trim() : "unknown";
  }
}
