# In place of the generator's own account of an error's details.
openapi: 3.1.0
info: { title: Meydan, version: v1 }
components:
  schemas:
    connect.error_details.Any:
      type: object
      properties:
        type:
          type: string
          description: google.rpc.ErrorInfo, google.rpc.BadRequest or google.rpc.RetryInfo
        value:
          type: string
          description: The detail in protobuf, as Base64 without padding
        debug:
          type: object
          description: The same detail in JSON
          properties:
            domain: { type: string, description: In an ErrorInfo }
            reason: { type: string, description: "In an ErrorInfo: why the call failed, such as NOT_YOUR_TURN" }
            metadata: { type: object, additionalProperties: { type: string }, description: In an ErrorInfo }
            retryDelay: { type: string, description: 'In a RetryInfo, such as "1s"' }
            fieldViolations:
              type: array
              description: In a BadRequest
              items:
                type: object
                properties:
                  field: { type: string }
                  description: { type: string }
