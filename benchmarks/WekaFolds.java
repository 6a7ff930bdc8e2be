import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.Instances;

/**
 * Cross-validates one of Weka's classifiers on given folds, for dividers.py.
 *
 * <p>Arguments: an ARFF of `sketchapp features`, the class attribute, a file with each row's fold, the classifier, and
 * its options. It prints each row's class probabilities, then the CPU seconds that this thread spent on training.
 */
public class WekaFolds {
    public static void main(String[] args) throws Exception {
        Instances data = new Instances(new FileReader(args[0]));
        data.setClass(data.attribute(args[1]));
        for (int at = data.numAttributes() - 1; at >= 0; at--) {
            boolean isFeature = data.attribute(at).isNumeric() && !data.attribute(at).name().equals("stroke");
            if (!isFeature && at != data.classIndex()) data.deleteAttributeAt(at);
        }
        int[] folds = Files.lines(Path.of(args[2])).mapToInt(Integer::parseInt).toArray();
        double[][] chances = new double[folds.length][];
        long nanoseconds = 0;
        for (int fold : Arrays.stream(folds).distinct().toArray()) {
            Instances train = new Instances(data, 0);
            for (int row = 0; row < folds.length; row++) {
                if (folds[row] != fold) train.add(data.instance(row));
            }
            Classifier model = Classifier.forName(args[3], Arrays.copyOfRange(args, 4, args.length));
            long started = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            model.buildClassifier(train);
            nanoseconds += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - started;
            for (int row = 0; row < folds.length; row++) {
                if (folds[row] == fold) chances[row] = model.distributionForInstance(data.instance(row));
            }
        }
        for (double[] row : chances) System.out.println(Arrays.toString(row));
        System.out.println(nanoseconds / 1e9);
    }
}
