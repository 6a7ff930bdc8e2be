import com.cburch.logisim.circuit.CircuitState;
import com.cburch.logisim.comp.Component;
import com.cburch.logisim.data.Value;
import com.cburch.logisim.file.Loader;
import com.cburch.logisim.file.LogisimFile;
import com.cburch.logisim.instance.StdAttr;
import com.cburch.logisim.proj.Project;
import com.cburch.logisim.std.wiring.Pin;
import java.io.File;
import java.util.HashMap;
import java.util.Map;

/** Opens a file in Logisim. Arguments: the file, its outputs, then for each moment the inputs that are high. */
public class DriveLogisim {
  public static void main(String[] arguments) throws Exception {
    LogisimFile file = new Loader(null).openLogisimFile(new File(arguments[0]));
    CircuitState state = new CircuitState(new Project(file), file.getMainCircuit());
    Map<String, Component> pins = new HashMap<>();
    for (Component part : file.getMainCircuit().getNonWires()) {
      if (part.getFactory() instanceof Pin) pins.put(part.getAttributeSet().getValue(StdAttr.LABEL), part);
    }
    for (int moment = 2; moment < arguments.length; moment++) {
      for (Map.Entry<String, Component> pin : pins.entrySet()) {
        if (!pin.getValue().getEnd(0).isOutput()) continue;
        boolean high = java.util.List.of(arguments[moment].split(",")).contains(pin.getKey());
        Pin.FACTORY.setValue(state.getInstanceState(pin.getValue()), high ? Value.TRUE : Value.FALSE);
        state.markComponentAsDirty(pin.getValue());
      }
      state.getPropagator().propagate();
      for (String name : arguments[1].split(",")) System.out.print(state.getValue(pins.get(name).getLocation()));
      System.out.println();
    }
    System.exit(0);
  }
}
