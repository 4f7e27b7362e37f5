package wekabridge;

import static weka.core.ContingencyTables.entropyConditionedOnColumns;
import static weka.core.ContingencyTables.entropyConditionedOnRows;
import static weka.core.ContingencyTables.entropyOverRows;

import java.util.function.ToDoubleFunction;
import weka.core.Utils;

/** The six entropy metrics of a confusion matrix whose rows are the true class X. */
enum Statistic {
  EMA("EMA", "Entropy Modulated Accuracy", 35, m -> Math.pow(2, -entropyConditionedOnColumns(m))),
  NIT("NIT factor", "Normalized Information Transfer factor", 35, m -> transfer(m) / m.length),
  CLASS_PERPLEXITY("Class perplexity", "Class Perplexity", 35, m -> Math.pow(2, entropyOverRows(m))),
  TRANSFER("Information Transfer factor", "Information Transfer factor", 35, Statistic::transfer),
  // One column further right, where the original Entropy Triangle package prints it.
  REMAINING_PERPLEXITY(
      "Remaining perplexity", "Remaining Perplexity", 36,
      m -> Math.pow(2, entropyConditionedOnColumns(m))),
  VARIATION(
      "Variation of Information", "Variation of Information", 35,
      m -> entropyConditionedOnColumns(m) + entropyConditionedOnRows(m));

  /** The name in the Experimenter and in graph files. */
  final String key;

  final String title;
  private final int titleWidth;
  private final ToDoubleFunction<double[][]> formula;

  Statistic(String key, String title, int titleWidth, ToDoubleFunction<double[][]> formula) {
    this.key = key;
    this.title = title;
    this.titleWidth = titleWidth;
    this.formula = formula;
  }

  double of(double[][] confusion) {
    // Adding zero turns -0, which Weka would print with its sign, into 0.
    return Math.max(formula.applyAsDouble(confusion), 0) + 0.0;
  }

  /** The line for Weka's summary. A long title takes its room from the number's field. */
  String line(double[][] confusion) {
    String start = String.format("%-" + titleWidth + "s", title);
    return start + Utils.doubleToString(of(confusion), 12 + titleWidth - start.length(), 4) + "\n";
  }

  private static double transfer(double[][] confusion) {
    return Math.pow(2, entropyOverRows(confusion) - entropyConditionedOnColumns(confusion));
  }
}
