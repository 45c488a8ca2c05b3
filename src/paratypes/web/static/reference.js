// Send the example requests on the API reference page.
import { postRequest, streamRequest } from "./client.js";
import { addSubmitHandler, createElement, ResultPanel } from "./components.js";

for (const form of document.querySelectorAll("form")) {
  const panel = new ResultPanel(form.closest("section"));
  const sendRequest = async (signal) => {
    const request = [form.dataset.path, JSON.parse(form[0].value), signal];
    return "streamed" in form.dataset ? Array.fromAsync(streamRequest(...request)) : [await postRequest(...request)];
  };
  const formatRow = (row) => JSON.stringify(row, null, 2);
  const showResponse = (rows) =>
    panel.output.replaceChildren(createElement("pre", { tabIndex: 0 }, rows.map(formatRow).join("\n")));
  addSubmitHandler(form, () => panel.runJob("Sending…", sendRequest, showResponse));
}
