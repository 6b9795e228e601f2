import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Runs Weka through its public interface, on folds that the caller chose.
 *
 * <p>TABLE rank EVALUATOR prints each attribute's score. TABLE cv FOLDS SCHEME [OPTION...] prints,
 * for each fold, its CPU seconds and the predicted class of each of its rows.
 */
public class WekaDriver {
    static final int WARM_UP_ROWS = 60;

    public static void main(String[] args) throws Exception {
        Instances table = new Instances(new InputStreamReader(
            Files.newInputStream(Paths.get(args[0])), StandardCharsets.UTF_8));
        table.setClassIndex(table.numAttributes() - 1);
        if (args[1].equals("rank")) {
            rank(table, args[2]);
        } else {
            int[] folds = Files.lines(Paths.get(args[2])).mapToInt(Integer::parseInt).toArray();
            crossValidate(table, folds, args[3], Arrays.copyOfRange(args, 4, args.length));
        }
    }

    static void rank(Instances table, String name) throws Exception {
        ASEvaluation evaluator = ASEvaluation.forName(name, null);
        evaluator.buildEvaluator(table);
        for (int column = 0; column < table.classIndex(); column++) {
            System.out.println(((AttributeEvaluator) evaluator).evaluateAttribute(column));
        }
    }

    static Classifier fit(Instances rows, String scheme, String[] options) throws Exception {
        Classifier model = (Classifier) Utils.forName(Classifier.class, scheme, options.clone());
        model.buildClassifier(rows);
        return model;
    }

    static void crossValidate(Instances table, int[] folds, String scheme, String[] options)
            throws Exception {
        // Loading classes and the first compilation are start-up, and stay out of the times.
        Instances few = new Instances(table, 0);
        for (int row = 0; row < folds.length; row += 1 + folds.length / WARM_UP_ROWS) {
            few.add(table.instance(row));
        }
        fit(few, scheme, options).classifyInstance(table.instance(0));

        // The thread's own time leaves out garbage collection and compilation, in Weka's favour.
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        for (int fold = 0; fold <= Arrays.stream(folds).max().getAsInt(); fold++) {
            Instances train = new Instances(table, 0), test = new Instances(table, 0);
            for (int row = 0; row < folds.length; row++) {
                (folds[row] == fold ? test : train).add(table.instance(row));
            }
            long start = clock.getCurrentThreadCpuTime();
            Classifier model = fit(train, scheme, options);
            StringBuilder predicted = new StringBuilder();
            for (int row = 0; row < test.numInstances(); row++) {
                predicted.append(" ").append((int) model.classifyInstance(test.instance(row)));
            }
            System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9 + "" + predicted);
        }
    }
}
