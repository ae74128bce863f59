// Starts Swagger UI. This is a file because the content security policy forbids inline scripts.
SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#swagger-ui",
  tryItOutEnabled: true,
  validatorUrl: null, // the badge would send this server's address to swagger.io
});
