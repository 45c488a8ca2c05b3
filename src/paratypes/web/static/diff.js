// The Diff view.
import { createDownloadButton, DocumentView, requireDocuments } from "./document-view.js";

const OLD_LEASE = `1. The rent is $900 a month.
2. The Landlord shall repair the roof.
3. Pets are not allowed.
4. The Tenant shall keep the garden tidy.`;
const NEW_LEASE = `1. The rent is $950 a month.
2. Pets are not permitted.
3. The Tenant shall keep the garden tidy.
4. Smoking is forbidden in all rooms.`;

new DocumentView("diff", {
  createBody(oldInput, newInput) {
    [oldInput, newInput].forEach(requireDocuments);
    return { text1: oldInput.documents[0], text2: newInput.documents[0] };
  },
  createRenderer: (output) => (row) => {
    output.innerHTML = row.html;
    output.prepend(createDownloadButton("Download redline", "redline.html", row.report));
  },
  loadExample(oldInput, newInput) {
    oldInput.setText(OLD_LEASE);
    newInput.setText(NEW_LEASE);
  },
});
