//! Which addresses belong to the public internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{Ipv4Net, Ipv6Net};

const fn v4(a: u8, b: u8, c: u8, prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), prefix)
}

const fn v6(a: u16, b: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), prefix)
}

const RESERVED_V4: [Ipv4Net; 14] = [
    v4(0, 0, 0, 8),       // this network
    v4(10, 0, 0, 8),      // private
    v4(100, 64, 0, 10),   // carrier-grade NAT, and Tailscale
    v4(127, 0, 0, 8),     // loopback
    v4(169, 254, 0, 16),  // link-local
    v4(172, 16, 0, 12),   // private
    v4(192, 0, 0, 24),    // protocol assignments
    v4(192, 0, 2, 24),    // documentation
    v4(192, 88, 99, 24),  // 6to4 relays
    v4(192, 168, 0, 16),  // private
    v4(198, 18, 0, 15),   // benchmarks
    v4(198, 51, 100, 24), // documentation
    v4(203, 0, 113, 24),  // documentation
    v4(224, 0, 0, 3),     // multicast, reserved and broadcast
];

/// Loopback, link-local, unique local, multicast and IPv4-mapped addresses all lie outside this.
const GLOBAL_UNICAST: Ipv6Net = v6(0x2000, 0, 3);
const RESERVED_V6: [Ipv6Net; 4] = [
    v6(0x2001, 0, 23),     // protocol assignments, with Teredo
    v6(0x2001, 0xDB8, 32), // documentation
    v6(0x2002, 0, 16),     // 6to4
    v6(0x3FFF, 0, 20),     // documentation
];
/// How a network with IPv6 alone reaches the IPv4 address in the last 32 bits.
const NAT64: Ipv6Net = v6(0x64, 0xFF9B, 96);

/// Whether anyone on the internet could reach this address, so that fetching from it gives away
/// nothing of the owner's machine or network.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !RESERVED_V4.iter().any(|net| net.contains(&address)),
        IpAddr::V6(address) => {
            let is_isatap = matches!(address.segments(), [.., 0 | 0x200, 0x5EFE, _, _]);
            let [.., a, b, c, d] = address.octets();
            let carries_public = is_public(IpAddr::from([a, b, c, d]));
            if NAT64.contains(&address) {
                return carries_public;
            }
            GLOBAL_UNICAST.contains(&address)
                && !RESERVED_V6.iter().any(|net| net.contains(&address))
                && (carries_public || !is_isatap)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(addresses: &str, public: bool) {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), public, "{address}");
        }
    }

    #[test]
    fn each_reserved_range_is_refused_to_its_edges() {
        judge("0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.9.9.9", false);
        judge("169.254.0.1 172.16.0.0 172.31.255.255 192.168.0.1 198.19.255.255", false);
        judge("192.0.0.8 192.0.2.1 203.0.113.9 224.0.0.1 240.0.0.1 255.255.255.255", false);
        judge(":: ::1 fe80::1 fec0::1 fc00::1 fd12::1 ff02::1 2001:db8::1 100::1", false);
        judge("9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0", true);
        judge("169.253.255.255 192.169.0.0 223.255.255.255 2400:1::1 2001:200::1", true);
    }

    #[test]
    fn a_private_address_stays_private_inside_an_ipv6_one() {
        judge("::ffff:127.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::192.168.0.1", false);
        judge("64:ff9b:1::a00:1 2002:7f00:1:: 2001:0:1::f5ff:fffe 2400:1::5efe:10.0.0.1", false);
        judge("::ffff:11.0.0.1 64:ff9b::11.0.0.1", true);
    }
}
