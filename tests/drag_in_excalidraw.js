// Opens window.SCENE in Excalidraw, drags from window.GRIP by window.SHIFT, and leaves the elements in the page's title.
import { Excalidraw, loadFromBlob } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const pause = () => new Promise((resolve) => setTimeout(resolve, 200));
// A browser with no screen paints no frames while it runs ahead of the clock, and made-up pointers cannot be captured.
window.requestAnimationFrame = (callback) => setTimeout(callback, 10);
window.cancelAnimationFrame = clearTimeout;
Element.prototype.setPointerCapture = () => {};

async function drag(editor) {
  await pause();
  await pause();
  const { scrollX, scrollY } = editor.getAppState();
  for (const [type, share] of [["move", 0], ["down", 0], ["move", 0.5], ["move", 1], ["up", 1]]) {
    const clientX = GRIP[0] + share * SHIFT[0] + scrollX;
    const clientY = GRIP[1] + share * SHIFT[1] + scrollY;
    const event = new PointerEvent("pointer" + type, { clientX, clientY, bubbles: true, pointerType: "mouse" });
    document.querySelector("canvas.interactive").dispatchEvent(event);
    await pause();
  }
  document.title = encodeURIComponent(JSON.stringify(editor.getSceneElements()));
}

loadFromBlob(new Blob([SCENE], { type: "application/json" }), null, null).then((scene) => {
  const initialData = { ...scene, scrollToContent: true };
  createRoot(document.getElementById("editor")).render(createElement(Excalidraw, { initialData, excalidrawAPI: drag }));
});
