import { signedIn, token } from "../api.js";

await signedIn;
const docs = SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#docs",
  validatorUrl: null,
  onComplete: () => token() && docs.preauthorizeApiKey("HTTPBearer", token()),
});
