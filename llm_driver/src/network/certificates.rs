//! The authority that vouches for the proxy. Its key is made for this run, and is never written down.
//!
//! Most clients read the authorities to trust from `SSL_CERT_FILE`. Those that use the `webpki-roots`
//! crates have Mozilla's list compiled in, so ours is shaped to take the place of one of that list.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock, Mutex};

use rcgen::string::PrintableString;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, DnValue,
    ExtendedKeyUsagePurpose, IsCa, KeyPair, KeyUsagePurpose, PKCS_ECDSA_P256_SHA256,
};
use rustls::ServerConfig;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::address::Destination;
use crate::os::Replacement;
use crate::parallel::lock;

/// The organisation and the name of the root that gives way. Its key is on P-256, as ours is.
const DISPLACED: [&str; 2] = ["Amazon", "Amazon Root CA 3"];
/// How its public key starts.
const DISPLACED_KEY: &[u8] = b"\x04\x29\x97\xa7\xc6\x41\x7f\xc0\x0d\x9b\xe8\x01\x1b\x56\xc6\xf2";
/// Each as long as that of the root that gives way.
const OURS: [&str; 2] = ["tester", "llm-driver proxy"];

struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    pem: String,
    replacements: [Replacement; 2],
    /// By their hosts. Each keeps its sessions, which spares a client that comes back most of its work.
    servers: Mutex<HashMap<String, Arc<ServerConfig>>>,
}

static AUTHORITY: LazyLock<Authority> =
    LazyLock::new(|| Authority::new().expect("the system has random numbers"));

impl Authority {
    fn new() -> Result<Self, rcgen::Error> {
        let mut params = CertificateParams::default();
        params.distinguished_name = DistinguishedName::new();
        let kinds = [DnType::CountryName, DnType::OrganizationName, DnType::CommonName];
        for (kind, text) in kinds.into_iter().zip(["US", OURS[0], OURS[1]]) {
            let text = DnValue::PrintableString(PrintableString::try_from(text)?);
            params.distinguished_name.push(kind, text);
        }
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];

        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
        let replacements = [
            Replacement { start: encoded(DISPLACED), bytes: encoded(OURS) },
            Replacement { start: DISPLACED_KEY.to_vec(), bytes: key.public_key_raw().to_vec() },
        ];
        let issuer = CertifiedIssuer::self_signed(params, key)?;
        Ok(Self { pem: issuer.pem(), issuer, replacements, servers: Mutex::default() })
    }

    fn server(
        &self,
        to: &Destination,
    ) -> Result<ServerConfig, Box<dyn std::error::Error + Send + Sync>> {
        let names =
            Vec::from_iter(to.names().map(|host| Destination::new(host, 0).name().to_owned()));
        let (key, mut params) =
            (KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?, CertificateParams::new(names)?);
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let chain = vec![params.signed_by(&key, &self.issuer)?.der().clone()];

        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
        config.alpn_protocols = vec![b"http/1.1".to_vec(), b"http/1.0".to_vec()];
        Ok(config)
    }
}

/// The end of a subject in DER, from the text of its organisation to that of its common name.
fn encoded([organisation, name]: [&str; 2]) -> Vec<u8> {
    const COMMON_NAME_OF_16: &[u8] = b"\x31\x19\x30\x17\x06\x03\x55\x04\x03\x13\x10";
    [organisation.as_bytes(), COMMON_NAME_OF_16, name.as_bytes()].concat()
}

#[allow(deprecated, reason = "ring builds with a C compiler alone")]
pub(super) fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// The authority's certificate.
pub(super) fn pem() -> &'static str {
    &AUTHORITY.pem
}

/// What makes a program that has Mozilla's list compiled in trust the authority.
pub(super) fn replacements() -> &'static [Replacement] {
    &AUTHORITY.replacements
}

/// What it takes to speak as the server there.
pub(super) fn server(to: &Destination) -> io::Result<Arc<ServerConfig>> {
    let mut servers = lock(&AUTHORITY.servers);
    if !servers.contains_key(&to.host) {
        servers.insert(to.host.clone(), Arc::new(AUTHORITY.server(to).map_err(io::Error::other)?));
    }
    Ok(Arc::clone(&servers[&to.host]))
}
