//! What each provider requires of a request.

use serde_json::Value;

use super::http::Request;
use super::{KEY, MODEL, Provider, Received};

/// The PNG signature, in base64.
const PNG: &str = "iVBORw0KGg";

macro_rules! require {
    ($condition:expr) => {
        require!($condition, "it is not so that {}", stringify!($condition))
    };
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

pub(super) fn request(provider: Provider, request: &Request) -> Result<Received, String> {
    let (_, base, rest) = provider.route();
    let path = &request.path;
    require!(request.method == "POST");
    require!(*path == [base, rest].concat(), "no such path as {path}");
    require!(request.header("content-type") == Some("application/json"));
    match provider {
        Provider::LlamaCpp | Provider::Ollama => {}
        Provider::Azure => {
            require!(request.header("api-key") == Some(KEY));
        }
        Provider::OpenAi | Provider::Responses | Provider::Gemini | Provider::Anthropic => {
            require!(request.header("authorization") == Some(&format!("Bearer {KEY}")));
        }
    }

    let body: Value = serde_json::from_slice(&request.body).map_err(|it| it.to_string())?;
    require!(body["model"] == MODEL);
    let received = match provider {
        Provider::Anthropic => {
            require!(request.header("anthropic-version").is_some());
            anthropic(body)
        }
        Provider::Ollama => ollama(body),
        Provider::Responses => responses(body),
        Provider::OpenAi | Provider::LlamaCpp => {
            chat(body, &["max_completion_tokens", "max_tokens"])
        }
        Provider::Azure => chat(without_cache_marks(body)?, &["max_completion_tokens"]),
        Provider::Gemini => chat(body, &["max_tokens"]),
    }?;
    require!(received.image.iter().all(|it| it.starts_with(PNG)));
    if let Some(schema) = &received.schema {
        require!(schema["type"] == "object");
        portable(schema)?;
    }
    Ok(received)
}

fn chat(body: Value, caps: &[&str]) -> Result<Received, String> {
    let cap = caps.iter().find(|cap| body.get(cap).is_some());
    let cap = cap.ok_or_else(|| format!("the reply is not capped by one of {caps:?}"))?;
    let fields = ["model", "messages", "response_format", "reasoning_effort"];
    only(&body, &[&fields[..], &[cap]].concat())?;

    let (system, user) = system_and_user(&body)?;
    let content = &user["content"];
    let image = part(content, "image_url").map(|image| {
        let url = text(&image["image_url"]["url"])?;
        let png = url.strip_prefix("data:image/png;base64,");
        Ok::<_, String>(png.ok_or("the image is no data URL of a PNG")?.to_owned())
    });
    let schema = body.get("response_format").map(|format| {
        require!(format["type"] == "json_schema");
        require!(format["json_schema"]["strict"] == true);
        require!(format["json_schema"]["name"].is_string());
        Ok(format["json_schema"]["schema"].clone())
    });
    Ok(Received {
        system,
        prompt: text(part(content, "text").map_or(content, |part| &part["text"]))?,
        image: image.transpose()?,
        schema: schema.transpose()?,
        max_tokens: count(&body[cap])?,
        body,
    })
}

/// `body` less its request to cache the instructions alone, which it must have.
fn without_cache_marks(mut body: Value) -> Result<Value, String> {
    let options = body.as_object_mut().and_then(|body| body.remove("prompt_cache_options"));
    let system = &mut body["messages"][0]["content"];
    require!(options.is_some_and(|options| options == system[0]["prompt_cache_breakpoint"]));
    *system = system[0]["text"].take();
    Ok(body)
}

fn responses(body: Value) -> Result<Received, String> {
    let fields =
        ["model", "instructions", "input", "max_output_tokens", "store", "text", "reasoning"];
    only(&body, &fields)?;
    require!(body["store"] == false && body["input"][0]["role"] == "user");

    let content = &body["input"][0]["content"];
    let url = part(content, "input_image").and_then(|image| image["image_url"].as_str());
    let schema = body["text"].get("format").map(|format| {
        require!(format["type"] == "json_schema" && format["strict"] == true);
        require!(format["name"].is_string());
        Ok(format["schema"].clone())
    });
    Ok(Received {
        system: text(&body["instructions"])?,
        prompt: text(part(content, "input_text").map_or(content, |part| &part["text"]))?,
        image: url.map(|url| url.replace("data:image/png;base64,", "")),
        schema: schema.transpose()?,
        max_tokens: count(&body["max_output_tokens"])?,
        body,
    })
}

fn anthropic(body: Value) -> Result<Received, String> {
    let fields = ["model", "max_tokens", "system", "messages", "output_config"];
    only(&body, &fields)?;
    require!(body["system"][0]["cache_control"]["type"] == "ephemeral");
    require!(body["messages"][0]["role"] == "user");

    let content = &body["messages"][0]["content"];
    let image = part(content, "image").map(|image| {
        require!(image["source"]["type"] == "base64");
        require!(image["source"]["media_type"] == "image/png");
        text(&image["source"]["data"])
    });
    let schema = body["output_config"].get("format").map(|format| {
        only(format, &["type", "schema"])?;
        require!(format["type"] == "json_schema");
        Ok(format["schema"].clone())
    });
    Ok(Received {
        system: text(&body["system"][0]["text"])?,
        prompt: text(part(content, "text").map_or(content, |part| &part["text"]))?,
        image: image.transpose()?,
        schema: schema.transpose()?,
        max_tokens: count(&body["max_tokens"])?,
        body,
    })
}

fn ollama(body: Value) -> Result<Received, String> {
    require!(body["stream"] == false);
    require!(body["truncate"] == false && body["shift"] == false);
    require!(body["options"]["num_ctx"].is_u64());

    let (system, user) = system_and_user(&body)?;
    Ok(Received {
        system,
        prompt: text(&user["content"])?,
        image: user["images"].get(0).map(text).transpose()?,
        schema: body.get("format").cloned(),
        max_tokens: count(&body["options"]["num_predict"])?,
        body,
    })
}

/// Holds a schema to the rules that let it work with every provider.
fn portable(schema: &Value) -> Result<(), String> {
    let keywords = "type description enum anyOf items properties required additionalProperties";
    only(schema, &keywords.split(' ').collect::<Vec<_>>())?;
    if let Some(branches) = schema["anyOf"].as_array() {
        only(schema, &["anyOf", "description"])?;
        branches.iter().try_for_each(portable)?;
    }
    if let Some(properties) = schema["properties"].as_object() {
        require!(schema["additionalProperties"] == false);
        for (name, property) in properties {
            let mut required = schema["required"].as_array().into_iter().flatten();
            require!(required.any(|it| it == name), "{name} is not required");
            portable(property)?;
        }
    }
    schema.get("items").map_or(Ok(()), portable)
}

fn only(object: &Value, known: &[&str]) -> Result<(), String> {
    let object = object.as_object().ok_or("expected an object")?;
    match object.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(format!("unknown field {key:?}")),
        None => Ok(()),
    }
}

fn system_and_user(body: &Value) -> Result<(String, &Value), String> {
    let (system, user) = (&body["messages"][0], &body["messages"][1]);
    require!(system["role"] == "system" && user["role"] == "user");
    Ok((text(&system["content"])?, user))
}

fn part<'a>(content: &'a Value, kind: &str) -> Option<&'a Value> {
    content.as_array()?.iter().find(|part| part["type"] == kind)
}

fn text(value: &Value) -> Result<String, String> {
    (value.as_str().map(str::to_owned)).ok_or_else(|| format!("expected text, not {value}"))
}

fn count(value: &Value) -> Result<u64, String> {
    (value.as_u64()).ok_or_else(|| format!("expected a count, not {value}"))
}
