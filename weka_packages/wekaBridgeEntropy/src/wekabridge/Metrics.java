package wekabridge;

import java.util.Collections;
import java.util.List;
import weka.classifiers.ConditionalDensityEstimator;
import weka.classifiers.evaluation.AbstractEvaluationMetric;
import weka.classifiers.evaluation.InformationTheoreticEvaluationMetric;
import weka.classifiers.evaluation.StandardEvaluationMetric;
import weka.core.Instance;

/** Each statistic as a plugin. Weka prints "standard" ones always, and the others under -k. */
@SuppressWarnings("serial")
public abstract class Metrics extends AbstractEvaluationMetric {
  public static class Ema extends Metrics implements StandardEvaluationMetric {
    public Ema() { super(Statistic.EMA); }
  }

  public static class Nit extends Metrics implements StandardEvaluationMetric {
    public Nit() { super(Statistic.NIT); }
  }

  public static class ClassPerplexity extends Metrics
      implements InformationTheoreticEvaluationMetric {
    public ClassPerplexity() { super(Statistic.CLASS_PERPLEXITY); }
  }

  public static class InformationTransfer extends Metrics
      implements InformationTheoreticEvaluationMetric {
    public InformationTransfer() { super(Statistic.TRANSFER); }
  }

  public static class RemainingPerplexity extends Metrics
      implements InformationTheoreticEvaluationMetric {
    public RemainingPerplexity() { super(Statistic.REMAINING_PERPLEXITY); }
  }

  public static class VariationOfInformation extends Metrics
      implements InformationTheoreticEvaluationMetric {
    public VariationOfInformation() { super(Statistic.VARIATION); }
  }

  private final Statistic statistic;

  Metrics(Statistic statistic) {
    this.statistic = statistic;
  }

  @Override
  public boolean appliesToNominalClass() { return true; }

  @Override
  public boolean appliesToNumericClass() { return false; }

  @Override
  public String getMetricName() { return statistic.key; }

  @Override
  public String getMetricDescription() { return statistic.title; }

  @Override
  public List<String> getStatisticNames() { return Collections.singletonList(statistic.key); }

  @Override
  public double getStatistic(String name) {
    if (!statistic.key.equalsIgnoreCase(name)) {
      throw new UnknownStatisticException(statistic.key + " has no statistic " + name);
    }
    return statistic.of(m_baseEvaluation.confusionMatrix());
  }

  @Override
  public boolean statisticIsMaximisable(String name) {
    return statistic != Statistic.REMAINING_PERPLEXITY && statistic != Statistic.VARIATION;
  }

  public String toSummaryString() { return statistic.line(m_baseEvaluation.confusionMatrix()); }

  // Weka's own confusion matrix is all that is needed, so there is nothing to update.
  public void updateStatsForClassifier(double[] distribution, Instance instance) {}

  public void updateStatsForPredictor(double prediction, Instance instance) {}

  public void updateStatsForConditionalDensityEstimator(
      ConditionalDensityEstimator classifier, Instance unlabelled, double classValue) {}
}
